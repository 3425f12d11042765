<?php

declare(strict_types=1);

namespace Flow\ETL\DSL;

use Flow\ETL\API\Config\ConfigBuilder;
use Flow\ETL\Foundation\Clock\SystemClock;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Runtime\Config;
use Flow\ETL\Runtime\FlowContext;
use Flow\ETL\Runtime\Spark\Cluster;
use Flow\Types\Value\Temporal;
use SensitiveParameter;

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

/** A Spark Connect server for the config's `cluster()`, as in `sc://host:15002` or `sc://host:443/;use_ssl=true;token=...`. */
function spark(#[SensitiveParameter] string $address): Cluster
{
    return new Cluster($address);
}

/** The context that `forEach()` gives its callback, for calling such a callback yourself. */
function flow_context(?Config $config = null): FlowContext
{
    return new FlowContext($config ?? config());
}

/** The same as `flow_context()`. */
function execution_context(?Config $config = null): FlowContext
{
    return flow_context($config);
}

/** The real time in a zone, for the config's `clock()`. */
function clock(string $time_zone = 'UTC'): SystemClock
{
    return new SystemClock(
        Temporal::zone($time_zone) ?? throw new InvalidArgumentException(
            "clock() knows no zone \"{$time_zone}\". Give a name such as Europe/Warsaw, or an offset.",
        ),
    );
}
