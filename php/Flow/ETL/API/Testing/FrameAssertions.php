<?php

declare(strict_types=1);

namespace Flow\ETL\API\Testing;

use Flow\ETL\API\DataFrame;
use Flow\ETL\Values\Rows;

/** For a PHPUnit test case, of any version. */
trait FrameAssertions
{
    /**
     * Requires the same columns, types and rows, and else lists where they differ. Plain rows are read in the types of `$actual`.
     *
     * @param DataFrame|Rows|list<array<array-key, mixed>> $expected
     * @param float $delta how far two floats may be apart
     */
    public static function assertFrameEquals(
        DataFrame|Rows|array $expected,
        DataFrame|Rows $actual,
        bool $ignoreOrder = false,
        float $delta = 0.0,
        string $message = '',
    ): void {
        $differences = (new FrameComparison($ignoreOrder, $delta))->differences($expected, $actual);
        /** @var callable(bool, string): void $assert which the test case has, so that PHPUnit is no dependency */
        $assert = [static::class, 'assertTrue'];

        $assert($differences === [], ltrim("{$message}\nThe frames differ.\n" . implode("\n", $differences)));
    }
}
