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
                echo
                    str_contains($failure->getMessage(), $path) ? 'refused' : strtr($failure->getMessage(), "\n", ' '),
                    "\n"
                ;
            }
        }
    }
}
