<?php

declare(strict_types=1);

namespace Flow\ETL\DSL;

use Closure;
use Flow\ETL\API\Branch;
use Flow\ETL\API\Transactional;
use Flow\ETL\API\Transformation;
use Flow\ETL\API\Transformation\AddRowIndex;
use Flow\ETL\API\Transformation\MaskColumns;
use Flow\ETL\Functions\Reference\Reference;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Functions\String\StringStyles;
use Flow\ETL\IO\Loader;
use Flow\ETL\Operators\Transformer;
use Flow\ETL\Operators\Transformer\AddRowIndex\StartFrom;
use Flow\ETL\Operators\Transformer\Rename\RenameCaseStrategy;
use Flow\ETL\Operators\Transformer\Rename\RenameMapStrategy;
use Flow\ETL\Operators\Transformer\Rename\RenameReplaceStrategy;

/** Writes only the rows that meet the condition. */
function to_branch(ScalarFunction|Closure $condition, Loader|Branch|Transactional $write): Branch
{
    return new Branch(filter($condition), $write);
}

/** Writes the rows as the transformation leaves them. It may use any verb, and sees all rows as one frame. */
function to_transformation(Transformer|Transformation|Closure $transformer, Loader|Branch|Transactional $write): Branch
{
    return new Branch($transformer, $write);
}

/** For `with()`: adds a column that numbers the rows. */
function add_row_index(string $column = 'index', StartFrom $startFrom = StartFrom::ZERO): AddRowIndex
{
    return new AddRowIndex($column, $startFrom);
}

/**
 * For `with()`: replaces every value of these columns, null too, by a fixed text.
 *
 * @param array<array-key, string|Reference> $columns
 */
function mask_columns(array $columns = [], string $mask = '******'): MaskColumns
{
    return new MaskColumns($columns, $mask);
}

/** Has `renameEach()` respell every name, such as in snake case. */
function rename_style(StringStyles $style): RenameCaseStrategy
{
    return new RenameCaseStrategy($style);
}

/**
 * Has `renameEach()` replace parts of every name, as `str_replace()` does.
 *
 * @param string|list<string> $search
 * @param string|list<string> $replace
 */
function rename_replace(string|array $search, string|array $replace): RenameReplaceStrategy
{
    return new RenameReplaceStrategy($search, $replace);
}

/**
 * Has `renameEach()` rename the columns that are keys of the array.
 *
 * @param array<array-key, string> $renames new name by old name
 */
function rename_map(array $renames): RenameMapStrategy
{
    return new RenameMapStrategy($renames);
}
