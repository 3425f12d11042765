<?php

declare(strict_types=1);

namespace Flow\ETL\Values\Schema\Validator;

use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Definition;
use Flow\ETL\Values\SchemaValidator;

/** Lets nullable columns come and go. */
final class EvolvingValidator implements SchemaValidator
{
    public function validate(Schema $expected, Schema $given): ValidationContext
    {
        $all = Differences::between($expected, $given);
        $isRequired = static fn(Definition $column): bool => !$column->isNullable();

        return new ValidationContext(
            array_filter($all->missingDefinitions(), $isRequired),
            $all->mismatchedDefinitions(),
            array_filter($all->unexpectedDefinitions(), $isRequired),
        );
    }
}
