<?php

declare(strict_types=1);

namespace Flow\Tests\Chain;

use Flow\ETL\API\DataFrame;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Values\Rows;
use Flow\Tests\Frame\Fixtures\Numbers;
use Flow\Tests\Support\FlowTestCase;

use function Flow\ETL\DSL\lit;
use function Flow\ETL\DSL\ref;

abstract class ChainTestCase extends FlowTestCase
{
    /** The column `n` counts from 0. */
    protected static function numbers(int $total, int $batchSize = 3): DataFrame
    {
        return self::flow()->read(new Numbers($total, $batchSize));
    }

    protected static function batches(DataFrame $frame, string $column = 'n'): array
    {
        return array_map(
            static fn(Rows $rows): array => $rows->reduceToArray($column),
            iterator_to_array($frame->get(), false),
        );
    }

    protected static function column(DataFrame $frame, string $column = 'n'): array
    {
        return $frame->fetch()->reduceToArray($column);
    }

    /** An expression that fails for one value of `n`. */
    protected static function failingAt(int $n): ScalarFunction
    {
        return lit(1)->divide(ref('n')->minus($n));
    }

    protected function names(string $directory = ''): array
    {
        return array_values(array_diff(scandir($this->path($directory)), ['.', '..']));
    }
}
