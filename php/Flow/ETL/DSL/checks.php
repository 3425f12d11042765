<?php

declare(strict_types=1);

namespace Flow\ETL\DSL;

use Flow\ETL\Functions\Reference\Reference;
use Flow\ETL\Operators\Constraint\SortedByConstraint;
use Flow\ETL\Operators\Constraint\UniqueConstraint;
use Flow\ETL\Runtime\Analyze;
use Flow\ETL\Runtime\ErrorHandler\IgnoreError;
use Flow\ETL\Runtime\ErrorHandler\SkipRows;
use Flow\ETL\Runtime\ErrorHandler\ThrowError;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Validator\EvolvingValidator;
use Flow\ETL\Values\Schema\Validator\SelectiveValidator;
use Flow\ETL\Values\Schema\Validator\StrictValidator;
use Flow\ETL\Values\Schema\Validator\ValidationContext;
use Flow\ETL\Values\SchemaValidator;
use Flow\ETL\Values\Sort\SortColumn;

/** Has `match()` want exactly the expected columns, in any order; the default. */
function schema_strict_validator(): StrictValidator
{
    return new StrictValidator();
}

/** Has `match()` want the expected columns and ignore any others. */
function schema_selective_validator(): SelectiveValidator
{
    return new SelectiveValidator();
}

/** Has `match()` let nullable columns come and go. */
function schema_evolving_validator(): EvolvingValidator
{
    return new EvolvingValidator();
}

/** What the validator objects to in the given schema. Unlike `match()`, it takes a nullable column at its word. */
function schema_validate(
    Schema $expected,
    Schema $given,
    SchemaValidator $validator = new StrictValidator(),
): ValidationContext {
    return $validator->validate($expected, $given);
}

/** Has `constrain()` fail at a row that agrees with an earlier one in all these columns, nulls included. */
function constraint_unique(string|Reference $reference, string|Reference ...$references): UniqueConstraint
{
    return new UniqueConstraint($reference, ...$references);
}

/** Has `constrain()` fail at a row that is out of the order that `sortBy()` would give. */
function constraint_sorted_by(
    string|Reference|SortColumn $column,
    string|Reference|SortColumn ...$columns,
): SortedByConstraint {
    return new SortedByConstraint($column, ...$columns);
}

/** Has every error end the run; the default. */
function throw_error_handler(): ThrowError
{
    return new ThrowError();
}

/** Drops each row that a step fails on, and counts it in the report; a failing source or loader ends the run. */
function skip_rows_handler(): SkipRows
{
    return new SkipRows();
}

/** As `skip_rows_handler()`, but skips a loader that fails, and ends a source that fails with a warning. */
function ignore_error_handler(): IgnoreError
{
    return new IgnoreError();
}

/** Chooses what the report of `run()` holds. */
function analyze(): Analyze
{
    return new Analyze();
}
