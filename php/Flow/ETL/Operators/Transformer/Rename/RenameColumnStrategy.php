<?php

declare(strict_types=1);

namespace Flow\ETL\Operators\Transformer\Rename;

/** Gives `renameEach()` a column's new name. */
interface RenameColumnStrategy
{
    /** The same name must always give the same result. */
    public function rename(string $name): string;
}
