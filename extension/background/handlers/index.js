// Every handler module. They are listed because a service worker cannot import dynamically.

import "./capture.js";
import "./connection.js";
import "./forget.js";
import "./history.js";
import "./omnibox.js";
import "./settings.js";
import "./sites.js";
import "./tabs.js";
import "./youtube.js";
