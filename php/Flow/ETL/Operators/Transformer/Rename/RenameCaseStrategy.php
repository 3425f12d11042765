<?php

declare(strict_types=1);

namespace Flow\ETL\Operators\Transformer\Rename;

use Flow\ETL\Functions\String\StringStyles;

final class RenameCaseStrategy implements RenameColumnStrategy
{
    public function __construct(
        private readonly StringStyles $style,
    ) {}

    public function rename(string $name): string
    {
        return $this->style->convert($name);
    }
}
