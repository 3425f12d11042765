<?php

declare(strict_types=1);

namespace Flow\Tests\Arrow;

use Exception;
use Flow\Tests\Support\Confined;

use function Flow\ETL\Adapter\Arrow\from_arrow;

/** Reads files in a confined process, and prints a line for each: its name, and "read" or the error. */
final class ReadingJob
{
    public static function read(string $pattern): void
    {
        foreach (glob($pattern) as $path) {
            echo basename($path), ': ';

            try {
                $source = from_arrow($path)->withMaxBatchBytes(64 << 20);
                Confined::flow()->read($source)->fetch(1000)->toArray();
                echo "read\n";
            } catch (Exception $failure) {
                // As in Parquet, the text of a JSON column is parsed only when it becomes a PHP value.
                $isBadJson = str_starts_with($failure->getMessage(), 'The text is not valid JSON');

                echo
                    $isBadJson || str_contains($failure->getMessage(), $path)
                        ? 'refused'
                        : strtr($failure->getMessage(), "\n", ' '),
                    "\n"
                ;
            }
        }
    }
}
