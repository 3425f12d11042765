<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Loader;

use Flow\ETL\Values\Schema;

/**
 * Which input columns choose a row's file, and which are stored in it.
 *
 * @internal
 */
final class WriteLayout
{
    /**
     * @param list<int> $partitionIndexes
     * @param list<int> $bodyIndexes
     * @param ?positive-int $maxRowsPerFile
     */
    public function __construct(
        public readonly array $partitionIndexes,
        public readonly array $bodyIndexes,
        public readonly Schema $body,
        public readonly ?int $maxRowsPerFile,
    ) {}

    /**
     * @param list<list<mixed>> $values the partition columns
     *
     * @return array<int, string> for each row, a text that only the rows of its partition share
     */
    public static function partitionKeys(array $values, int $count): array
    {
        $keys = array_fill(0, max($count, 0), '');

        foreach ($values as $column) {
            /** @var scalar|null $value */
            foreach ($column as $row => $value) {
                // serialize() alone would round floats to the serialize_precision setting.
                $keys[$row] .= serialize(is_float($value) && !is_nan($value) ? pack('e', $value) : $value);
            }
        }

        return $keys;
    }
}
