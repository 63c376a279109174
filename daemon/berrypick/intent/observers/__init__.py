"""Intent observers: functions of the engine context and a page that return an opinion.

`intent.classifier` lists them by id, and `intent.fusion` assigns their correlation groups.
"""
