<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime;

use Flow\ETL\Runtime\Engine\Engine;
use Flow\ETL\Runtime\Engine\PhpEngine;
use Flow\ETL\Runtime\Native\NativeEngine;
use Flow\ETL\Runtime\Spark\SparkEngine;
use Flow\ETL\Values\Column\Extension;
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
        $cluster = $config->cluster();

        if ($cluster !== null) {
            return new SparkEngine($cluster, $config);
        }

        if ($config->backend()->isNative()) {
            return new NativeEngine();
        }

        return new PhpEngine(
            $config->backend() instanceof PhpBackend
                ? 'the backend is PhpBackend'
                : Extension::problem() ?? 'the backend is not native',
        );
    }
}
