<?php

declare(strict_types=1);

namespace Flow\Tests\Excel;

use Flow\ETL\Foundation\Exception\Exception;
use Flow\Tests\Support\Confined;

use function Flow\ETL\Adapter\Excel\DSL\from_excel;

/** Runs in a child process, which a damaged file may bring down. */
final class ReadingJob
{
    /** Prints a line for each file: `read`, or why it was refused. */
    public static function read(string $pattern): void
    {
        foreach (glob($pattern) as $path) {
            try {
                Confined::flow()->read(from_excel($path))->fetch();
                echo "read\n";
            } catch (Exception $refusal) {
                echo strtr($refusal->getMessage(), "\n", ' '), "\n";
            }
        }
    }
}
