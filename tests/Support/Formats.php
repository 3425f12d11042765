<?php

declare(strict_types=1);

namespace Flow\Tests\Support;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\Adapter\CSV\to_csv;
use function Flow\ETL\Adapter\JSON\from_json;
use function Flow\ETL\Adapter\JSON\from_json_lines;
use function Flow\ETL\Adapter\JSON\to_json;
use function Flow\ETL\Adapter\JSON\to_json_lines;
use function Flow\ETL\Adapter\Parquet\from_parquet;
use function Flow\ETL\Adapter\Parquet\to_parquet;
use function Flow\Floe\DSL\from_floe;
use function Flow\Floe\DSL\to_floe;

/** The formats that every listing and writing test runs on. */
final class Formats
{
    /** @return array<string, Format> by extension */
    public static function all(): array
    {
        $formats = [
            new Format('csv', from_csv(...), to_csv(...)),
            new Format('json', from_json(...), to_json(...)),
            new Format('jsonl', from_json_lines(...), to_json_lines(...)),
            new Format('floe', from_floe(...), to_floe(...), storesTypes: true),
        ];

        if (extension_loaded('flow_php')) {
            $formats[] = new Format('parquet', from_parquet(...), to_parquet(...), storesTypes: true);
        }

        return array_column($formats, null, 'extension');
    }

    /** Each case once for each format, which comes first among its arguments. */
    public static function times(array $cases): iterable
    {
        foreach (self::all() as $extension => $format) {
            foreach ($cases as $name => $arguments) {
                yield trim("{$extension} {$name}") => [$format, ...$arguments];
            }
        }
    }
}
