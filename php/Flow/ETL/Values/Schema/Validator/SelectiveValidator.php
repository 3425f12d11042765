<?php

declare(strict_types=1);

namespace Flow\ETL\Values\Schema\Validator;

use Flow\ETL\Values\Schema;
use Flow\ETL\Values\SchemaValidator;

/** Wants the expected columns, and ignores any others. */
final class SelectiveValidator implements SchemaValidator
{
    public function validate(Schema $expected, Schema $given): ValidationContext
    {
        $all = Differences::between($expected, $given);

        return new ValidationContext($all->missingDefinitions(), $all->mismatchedDefinitions());
    }
}
