<?php

declare(strict_types=1);

namespace Flow\ETL\API\Transformation;

use Flow\ETL\API\DataFrame;
use Flow\ETL\API\Transformation;
use Flow\ETL\Operators\Transformer\Rename\RenameColumnStrategy;

/** `DataFrame::renameEach()`, waiting for a frame. */
final class RenameEach implements Transformation
{
    /** @var array<array-key, RenameColumnStrategy> */
    private readonly array $strategies;

    /** @param RenameColumnStrategy ...$strategies */
    public function __construct(mixed ...$strategies)
    {
        $this->strategies = $strategies;
    }

    public function __invoke(DataFrame $dataFrame): DataFrame
    {
        return $dataFrame->renameEach(...$this->strategies);
    }
}
