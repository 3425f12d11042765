<?php

declare(strict_types=1);

namespace Flow\ETL\DSL;

use Flow\ETL\API\Config\ConfigBuilder;
use Flow\ETL\Runtime\Config;
use Flow\ETL\Runtime\FlowContext;

function config_builder(): ConfigBuilder
{
    return new ConfigBuilder();
}

function config(): Config
{
    return (new ConfigBuilder())->build();
}

function flow_context(?Config $config = null): FlowContext
{
    return new FlowContext($config ?? config());
}
