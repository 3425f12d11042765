<?php

declare(strict_types=1);

namespace Flow\ETL\DSL;

use Flow\ETL\API\Config\ConfigBuilder;
use Flow\ETL\Runtime\Config;
use Flow\ETL\Runtime\FlowContext;

/** Starts the settings for `data_frame()`, such as the backend, threads and memory. */
function config_builder(): ConfigBuilder
{
    return new ConfigBuilder();
}

/** The default settings. */
function config(): Config
{
    return (new ConfigBuilder())->build();
}

/** The context that `forEach()` gives its callback, for calling such a callback yourself. */
function flow_context(?Config $config = null): FlowContext
{
    return new FlowContext($config ?? config());
}
