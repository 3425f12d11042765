<?php

declare(strict_types=1);

namespace Flow\ETL\Values\Schema\Validator;

use Flow\ETL\Values\Schema;
use Flow\ETL\Values\SchemaValidator;

/** Lets nullable columns come and go. */
final class EvolvingValidator implements SchemaValidator
{
    public function isValid(Schema $expected, Schema $given): bool
    {
        $differences = new Differences($expected, $given);

        foreach ([...$differences->missing, ...$differences->extra] as $column) {
            if (!$column->isNullable()) {
                return false;
            }
        }

        return $differences->misfits === [];
    }
}
