<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Text\IO;

use Flow\ETL\IO\Format\TextEncoder;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Text\CellText;

/** @internal */
final readonly class LineEncoder implements TextEncoder
{
    public function __construct(
        private string $newLine,
    ) {}

    public function encode(Rows $body): string
    {
        $column = $body->columnList()[0] ?? null;

        return $column === null ? str_repeat($this->newLine, $body->count()) : implode($this->newLine, [
                ...CellText::column($column->type(), $column->physicals()),
                '',
            ]);
    }

    public function header(): string
    {
        return '';
    }
}
