<?php

declare(strict_types=1);

namespace Flow\ETL\Storage;

use Flow\ETL\Foundation\Exception\RuntimeException;
use Flow\ETL\Storage\Cache\KeyValueCache;
use Flow\ETL\Storage\Floe\FloeSerializer;
use Flow\ETL\Storage\KeyValue\ApcuValues;
use Flow\ETL\Storage\Serializer\Serializer;

/** Keeps rows in APCu, an entry for each batch. A key that has lost any of them is missing. */
final class ApcuRowsStorage extends PersistentRowsStorage
{
    public function __construct(Serializer $serializer = new FloeSerializer(), string $namespace = 'flow_php_cache')
    {
        if (!function_exists('apcu_enabled') || !apcu_enabled()) {
            throw new RuntimeException(
                'ApcuRowsStorage needs the apcu extension. On the command line, also set apc.enable_cli=1.',
            );
        }

        parent::__construct(new KeyValueCache(new ApcuValues(), $serializer, $namespace));
    }
}
