<?php

declare(strict_types=1);

namespace Flow\ETL\API\Transformation;

use Flow\ETL\API\DataFrame;
use Flow\ETL\API\Transformation;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\SchemaValidator;

/** `DataFrame::match()`, waiting for a frame. */
final class MatchSchema implements Transformation
{
    /**
     * @param Schema $schema
     * @param ?SchemaValidator $validator
     */
    public function __construct(
        private readonly mixed $schema,
        private readonly mixed $validator = null,
    ) {}

    public function __invoke(DataFrame $dataFrame): DataFrame
    {
        return $dataFrame->match($this->schema, $this->validator);
    }
}
