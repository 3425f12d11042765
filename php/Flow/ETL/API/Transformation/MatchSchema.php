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
    public function __construct(
        private readonly Schema $schema,
        private readonly ?SchemaValidator $validator = null,
    ) {}

    public function __invoke(DataFrame $dataFrame): DataFrame
    {
        return $dataFrame->match($this->schema, $this->validator);
    }
}
