<?php

declare(strict_types=1);

namespace Flow\ETL\Values\Schema\Validator;

use Flow\ETL\Values\Schema;
use Flow\ETL\Values\SchemaValidator;

/** Wants exactly the expected columns, in any order. */
final class StrictValidator implements SchemaValidator
{
    public function validate(Schema $expected, Schema $given): ValidationContext
    {
        return Differences::between($expected, $given);
    }
}
