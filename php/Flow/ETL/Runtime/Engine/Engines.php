<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Engine;

use Flow\ETL\Runtime\Config;
use Flow\ETL\Values\Column\PhpBackend;

/**
 * The one place that picks an engine.
 *
 * @internal
 */
final class Engines
{
    public static function for(Config $config): Engine
    {
        return new PhpEngine(
            $config->backend() instanceof PhpBackend
                ? 'the backend is PhpBackend'
                : 'the flow_php extension is not in use',
        );
    }
}
