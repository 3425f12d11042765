<?php

declare(strict_types=1);

namespace Flow\Tests\Chain\Fixtures;

use Exception;
use Flow\ETL\IO\Extractor;
use Flow\ETL\IO\Loader;
use Flow\Tests\Support\Confined;
use Generator;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\Adapter\CSV\to_csv;
use function Flow\ETL\Adapter\JSON\from_json;
use function Flow\ETL\Adapter\JSON\from_json_lines;
use function Flow\ETL\Adapter\JSON\to_json;
use function Flow\ETL\Adapter\JSON\to_json_lines;
use function Flow\ETL\Adapter\Parquet\from_parquet;
use function Flow\ETL\Adapter\Parquet\to_parquet;
use function Flow\ETL\DSL\config_builder;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\from_cache;
use function Flow\Floe\DSL\from_floe;
use function Flow\Floe\DSL\to_floe;

final class LargeRows
{
    /** Runs in a process of its own. */
    public static function copy(string $kind, string $directory): void
    {
        try {
            Confined::flow(config_builder()->cacheDir($directory))
                ->read(
                    $kind === 'generator' ? from_array(self::texts(1, 24 << 20)) : self::format($kind, $directory)[0],
                )
                // Only PHP writes with this flag.
                ->write(to_json("{$directory}/copy.json", flags: JSON_HEX_TAG))
                ->run();
        } catch (Exception $refusal) {
            echo 'refused: ', $refusal->getMessage();
        }
    }

    /** @return array{Extractor, ?Loader} */
    public static function format(string $kind, string $directory): array
    {
        $path = "{$directory}/rows.{$kind}";

        return match ($kind) {
            'csv', 'csv.gz' => [from_csv($path), to_csv($path)],
            'json' => [from_json($path), to_json($path)],
            'jsonl' => [from_json_lines($path), to_json_lines($path)],
            'parquet' => [from_parquet($path), to_parquet($path)],
            'floe' => [from_floe($path), to_floe($path)],
            'cache' => [from_cache('rows'), null],
        };
    }

    public static function texts(int ...$lengths): Generator
    {
        foreach ($lengths as $id => $length) {
            yield ['id' => $id, 'text' => str_repeat('x', $length)];
        }
    }
}
