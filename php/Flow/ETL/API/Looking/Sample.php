<?php

declare(strict_types=1);

namespace Flow\ETL\API\Looking;

use Flow\ETL\API\DataFrame;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Functions\Literal;
use Flow\ETL\Functions\Reference\ColumnReference;
use Flow\ETL\Operators\Transformer\AddRowIndexTransformer;

/**
 * Each row draws a lot, which is a hash of the seed and its position. So no thread or backend can change which rows win.
 *
 * @internal
 */
final class Sample
{
    private const POSITION = '<position>';
    private const LOT = '<lot>';

    /** A fraction is compared with so many hexadecimal digits of a lot. */
    private const DIGITS = 13;

    public static function of(DataFrame $frame, int|float $size, int $seed): DataFrame
    {
        if (is_int($size) ? $size < 0 : !($size >= 0.0 && $size <= 1.0)) {
            throw new InvalidArgumentException(
                'sample() needs a number of rows, as in sample(100), or a fraction from 0.0 to 1.0, but got '
                . var_export($size, true)
                . '.',
            );
        }

        $numbered = $frame->with(new AddRowIndexTransformer(self::POSITION));
        $lot = (new Literal("{$seed}:"))
            ->concat(new ColumnReference(self::POSITION))
            ->hash('xxh128');

        if (is_int($size)) {
            return $numbered
                ->withColumn(self::LOT, $lot)
                ->sortBy(self::LOT)
                ->limit($size)
                ->sortBy(self::POSITION)
                ->drop(self::POSITION, self::LOT);
        }

        $bound = str_pad(dechex((int) ($size * (16 ** self::DIGITS))), self::DIGITS, '0', STR_PAD_LEFT);

        return $size < 1.0 ? $numbered->filter($lot->lessThan($bound))->drop(self::POSITION) : $frame;
    }
}
