<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Excel\IO\Loader;

use BackedEnum;
use DateInterval;
use Flow\ETL\Values\Column\Column;
use Flow\ETL\Values\Column\RustColumn;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\ETL\Values\Schema\Definition;
use Flow\ETL\Values\Text\CellText;
use Flow\Types\Type\Native\StringType;

/**
 * Makes text of the columns that the engine cannot spell.
 *
 * @internal
 */
final readonly class TextColumns
{
    /** The columns that the engine gets. */
    public Schema $stored;

    /** @var list<string> */
    public array $names;

    public function __construct(
        private Schema $body,
        private ?string $timeFormat,
        ?string $sheetColumn,
    ) {
        [$stored, $names] = [$body, []];

        foreach ($body->all() as $column) {
            $kind = ColumnKind::of($column->type());

            if (
                $kind->isNested()
                || $kind === ColumnKind::Enum
                || $kind === ColumnKind::Markup
                || $kind === ColumnKind::Time && $timeFormat !== null
                || $kind !== ColumnKind::String && $column->name() === $sheetColumn
            ) {
                $names[] = $column->name();
                $stored = $stored->replace($column->name(), new Definition($column->name(), new StringType(), true));
            }
        }

        [$this->stored, $this->names] = [$stored, $names];
    }

    /** @return list<Column> */
    public function of(Rows $rows): array
    {
        return array_map(fn(string $name): Column => in_array($name, $this->names, true)
            ? RustColumn::of(new StringType(), $this->texts($rows->column($name)))
            : $rows->column($name), $this->body->names());
    }

    /** @return list<?string> */
    private function texts(Column $column): array
    {
        $kind = ColumnKind::of($column->type());

        return $kind === ColumnKind::Enum || $kind === ColumnKind::Time ? array_map(fn(mixed $value): ?string => match (
                true
            ) {
                $value === null => null,
                $value instanceof BackedEnum => (string) $value->value,
                $value instanceof DateInterval && $this->timeFormat !== null => $value->format($this->timeFormat),
                default => (new StringType())->cast($value),
            }, $column->values()) : CellText::column($column->type(), $column->physicals());
    }
}
