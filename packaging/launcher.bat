@echo off
chcp 65001 >nul <nul
set "BERRYPICK_HOME={home}"
{model_cache}"{python}" -P -m {module}
