#!/bin/sh
export BERRYPICK_HOME={home}
{model_cache}exec {python} -P -m {module}
