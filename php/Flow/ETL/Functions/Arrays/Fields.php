<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Arrays;

use Flow\ETL\Functions\BuiltinFunction;
use Flow\ETL\Functions\Reference\Reference;
use Flow\ETL\Functions\ScalarFunction;

/** What `structure_ref()` and `list_ref()` give: a structure, or a list of them, to choose fields from. */
final class Fields
{
    /** @internal */
    public function __construct(
        private readonly ScalarFunction $column,
        private readonly bool $ofEachItem,
    ) {}

    /** An alias renames the field. A field that is not there is null. */
    public function select(Reference|string ...$refs): BuiltinFunction
    {
        $fields = [];

        foreach ($refs as $ref) {
            $fields[is_string($ref) ? $ref : $ref->name()] = is_string($ref) ? $ref : $ref->to();
        }

        return $this->ofEachItem ? Access::selectEach($this->column, $fields) : Access::select($this->column, $fields);
    }
}
