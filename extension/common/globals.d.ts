// The globals of generated.js, which set-up writes from shared/ and the user's site rules.

/** One site's rules, with defaults filled in. daemon/berrypick/config/sites.py defines them. */
interface Site {
  id: string;
  name: string;
  matches: string[];
  path: string;
  only: Record<string, string>;
  query: string[];
  search_box: string[];
  paging: { parameter: string; first: number; step: number; current: string[] } | null;
  container: string[];
  result: string[];
  exclude: string[];
  link: string[];
  title: string[];
  snippet: string[];
  noise: string[];
  related_searches: string[];
  related_questions: string[];
  same_host_results: boolean;
  redirects: { pattern: string; encoding: "percent" | "base64" }[];
  ad_links: string[];
  opaque_links: string[];
  address_attribute: string | null;
  address: string[];
  empty: string[];
  challenge: string[];
  signals: Partial<Record<Signal, string[]>>;
  blocks: Partial<Record<Block, string[]>>;
  ignored: string[];
  outward_links: string[];
  surfaces: SurfaceRules[];
  reorder: "move" | "css" | "offer";
  /** Set by `getSurfaceRules`. */
  surface?: Vertical;
}

type Vertical = "news" | "videos" | "forums" | "ai_mode";
type SurfaceRules = { surface: Vertical; only: Site["only"] } & Record<
  "container" | "result" | "exclude" | "link" | "title" | "snippet",
  string[] | null
>;
type Block = NonNullable<Protocol.VisitOpened["block"]>;

type Signal = NonNullable<Protocol.ListRead["signals"]>[number];

declare var SITES: Site[];

/** shared/scrub.json. */
declare var SCRUB: {
  secret_parameter: string;
  tracking_parameter: string;
  secret_path: string;
  secret: string[];
  secret_query: string[];
  ambiguous_parameter: string;
  max_page_name_length: number;
  token_route: string;
  token_segment: string;
  public_id: string;
  number_start: string;
  card_layouts: string[];
  card_issuers: Record<string, string>;
  iban_lengths: Record<string, string>;
  site_hosts: Record<string, string[]>;
};

/** shared/phrases.json. */
declare var PHRASES: {
  replacements: Record<string, string>;
  ignored: string;
  percent_encoded: string;
  max_decode_count: number;
  word_marks: string;
  unspaced: string;
  symbol_word: string;
  joiners: string[];
  uninflected: string[];
  lemmas: [string, string][];
  inflections: [string, string][];
};
