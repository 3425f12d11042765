<?php

declare(strict_types=1);

namespace Flow\Tests\Parquet;

use Flow\ETL\Foundation\Exception\Exception;
use Flow\Tests\Support\Confined;

use function Flow\ETL\Adapter\Parquet\from_parquet;
use function Flow\ETL\DSL\ref;

/** Reads files in a confined process, and prints a line for each: its name, and "read" or the error. */
final class ReadingJob
{
    public static function read(string $pattern): void
    {
        foreach (glob($pattern) as $path) {
            echo basename($path), ': ';
            // Each way reaches other code: the pages, the offset index, and the statistics with the column index.
            $outcomes = array_map(static fn(string $way) => self::outcome($path, $way), ['whole', 'offset', 'filter']);
            echo implode(' | ', array_unique($outcomes)), "\n";
        }
    }

    private static function outcome(string $path, string $way): string
    {
        try {
            $frame = Confined::flow()->read(from_parquet($path));
            $frame = match ($way) {
                'whole' => $frame,
                'offset' => $frame->offset(7),
                'filter' => $frame->filter(ref($frame->schema()->names()[0] ?? 'a')->isNotNull()),
            };
            $frame->fetch(1000)->toArray();

            return 'read';
        } catch (Exception $failure) {
            return str_contains($failure->getMessage(), $path)
                ? 'refused'
                : 'error without the path: ' . strtr($failure->getMessage(), "\n", ' ');
        }
    }
}
