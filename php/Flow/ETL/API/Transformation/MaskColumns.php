<?php

declare(strict_types=1);

namespace Flow\ETL\API\Transformation;

use Flow\ETL\API\Arguments;
use Flow\ETL\API\DataFrame;
use Flow\ETL\API\Transformation;
use Flow\ETL\Functions\Literal;
use Flow\ETL\Functions\Reference\Reference;

/** Replaces every value of some columns, null too, by a fixed text. */
final class MaskColumns implements Transformation
{
    /** @param array<array-key, string|Reference> $columns */
    public function __construct(
        private readonly array $columns = [],
        private readonly string $mask = '******',
    ) {}

    public function __invoke(DataFrame $dataFrame): DataFrame
    {
        foreach ($this->columns as $column) {
            $name = Arguments::column('mask_columns', $column)->to();
            // The rename fails on a misspelt name, which would otherwise add a column and leave the real one readable.
            $dataFrame = $dataFrame->rename($name, $name)->withColumn($name, new Literal($this->mask));
        }

        return $dataFrame;
    }
}
