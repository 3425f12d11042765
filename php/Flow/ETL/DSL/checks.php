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
use Flow\ETL\Values\Schema\Validator\EvolvingValidator;
use Flow\ETL\Values\Schema\Validator\SelectiveValidator;
use Flow\ETL\Values\Schema\Validator\StrictValidator;
use Flow\ETL\Values\Sort\SortColumn;

function schema_strict_validator(): StrictValidator
{
    return new StrictValidator();
}

function schema_selective_validator(): SelectiveValidator
{
    return new SelectiveValidator();
}

function schema_evolving_validator(): EvolvingValidator
{
    return new EvolvingValidator();
}

function constraint_unique(string|Reference $reference, string|Reference ...$references): UniqueConstraint
{
    return new UniqueConstraint($reference, ...$references);
}

function constraint_sorted_by(
    string|Reference|SortColumn $column,
    string|Reference|SortColumn ...$columns,
): SortedByConstraint {
    return new SortedByConstraint($column, ...$columns);
}

function throw_error_handler(): ThrowError
{
    return new ThrowError();
}

function skip_rows_handler(): SkipRows
{
    return new SkipRows();
}

function ignore_error_handler(): IgnoreError
{
    return new IgnoreError();
}

function analyze(): Analyze
{
    return new Analyze();
}
