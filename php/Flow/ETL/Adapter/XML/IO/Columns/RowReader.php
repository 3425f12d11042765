<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\XML\IO\Columns;

use Flow\ETL\Adapter\XML\IO\Names;
use Flow\ETL\Adapter\XML\IO\Records\Element;
use Flow\ETL\Adapter\XML\IO\Records\Faults;
use Flow\ETL\Adapter\XML\IO\Records\Malformed;
use Flow\ETL\Adapter\XML\IO\Records\Record;
use Flow\ETL\IO\Table\Fault;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\Types\Type\Logical\MapType;

/**
 * Turns some records into physical values, a column at a time and from the outside in. Throughout, `$rows` says for
 * each value of a column which record it is in.
 *
 * @internal
 */
final class RowReader
{
    /** @var array<int, Fault> the first of each record */
    public array $faults = [];

    /** @param list<Record> $records */
    public function __construct(
        private readonly array $records,
    ) {}

    /**
     * @param list<string> $skipped the names that rows may have besides the fields
     * @return array<array-key, list<mixed>> by column
     * @throws Malformed
     */
    public function columns(Reading $row, array $skipped): array
    {
        $elements = array_map(static fn(Record $record): Element => $record->element, $this->records);

        return $this->fields($row, $elements, array_keys($elements), array_flip($skipped));
    }

    /**
     * @param list<Element> $parents
     * @param list<int> $rows
     * @param ?array<array-key, mixed> $skipped null below the rows
     * @return array<array-key, list<mixed>>
     */
    private function fields(Reading $reading, array $parents, array $rows, ?array $skipped = null): array
    {
        [$known, $found, $columns] = [$reading->inner + ($skipped ?? []), [], []];

        foreach ($parents as $place => $parent) {
            $children = $reading->takesMarkup ? [] : $parent->children;

            foreach ($parent->tag === '' ? $children : [...$parent->attributes(), ...$children] as $member) {
                if (isset($known[$member->name])) {
                    $found[$member->name][$place][] = $member;
                } elseif (!$reading->isDeclared) {
                    $this->unlike($reading, $rows[$place], 'has ' . Fault::show($member->name));
                }
            }

            if (
                !$reading->isDeclared
                && (!isset($known[Names::TEXT]) || $children !== [] && $skipped === null)
                && $parent->hasText()
            ) {
                $this->unlike($reading, $rows[$place], $children === [] ? 'has text' : 'has text among its elements');
            }
        }

        foreach ($reading->inner as $name => $field) {
            $columns[$name] =
                $name === Names::TEXT && $field->texts !== null
                    ? $this->texts(
                        $field,
                        array_map(static fn(Element $parent): array => [$parent], $parents),
                        $rows,
                        isOwnText: true,
                    )
                    : $this->column($field, $found[$name] ?? [], $rows);
        }

        return $columns;
    }

    /**
     * @param array<int, non-empty-list<Element>> $found for the values that are not absent, in their order
     * @param list<int> $rows
     * @return list<mixed>
     */
    private function column(Reading $reading, array $found, array $rows): array
    {
        foreach ($reading->items === null || $reading->items === Items::Wrapped ? $found : [] as $place => $elements) {
            if (isset($elements[1])) {
                $this->unlike($reading, $rows[$place], 'is repeated');
            }
        }

        if ($reading->texts !== null) {
            return $this->texts($reading, $found, $rows);
        }

        if ($reading->isNullable) {
            $found = array_filter(
                $found,
                static fn(array $elements): bool => isset($elements[1]) || !$elements[0]->isEmpty(),
            );
        }

        foreach ($reading->isNullable ? [] : array_diff_key($rows, $found) as $row) {
            $this->faults[$row] ??= Faults::missing($reading->path);
        }

        $present = array_values(array_intersect_key($rows, $found));
        $values = $reading->items === null
            ? $this->structures($reading, array_values(array_column($found, 0)), $present)
            : $this->containers($reading, array_values($found), $present);

        return array_values(array_replace(
            array_fill(0, count($rows), null),
            array_combine(array_keys($found), $values),
        ));
    }

    /**
     * @param list<Element> $elements
     * @param list<int> $rows
     * @return list<list<mixed>>
     */
    private function structures(Reading $reading, array $elements, array $rows): array
    {
        $fields = $this->fields($reading, $elements, $rows);

        return array_map(static fn(int $place): array => array_values(array_column(
            $fields,
            $place,
        )), array_keys($elements));
    }

    /**
     * @param list<non-empty-list<Element>> $found
     * @param list<int> $rows
     * @return list<array<array-key, mixed>>
     */
    private function containers(Reading $reading, array $found, array $rows): array
    {
        [$items, $itemRows, $owners] = [[], [], []];

        foreach ($found as $place => $elements) {
            foreach ($this->items($reading, $elements, $rows[$place]) as $item) {
                $items[] = [$item];
                $itemRows[] = $rows[$place];
                $owners[] = $place;
            }
        }

        $containers = array_fill(0, count($found), []);
        $values = $this->column($reading->inner[0], $items, $itemRows);

        foreach ($owners as $index => $owner) {
            if (!$reading->type instanceof MapType) {
                $containers[$owner][] = $values[$index];

                continue;
            }

            /** @var array{null|int|string, mixed} $entry */
            $entry = $values[$index];
            $key = $entry[0] ?? '';

            if (array_key_exists($key, $containers[$owner])) {
                $this->faults[$rows[$owner]] ??= Faults::repeatedKey($reading->path, (string) $key);
            }

            $containers[$owner][$key] = $entry[1];
        }

        return array_values($containers);
    }

    /**
     * @param non-empty-list<Element> $elements
     * @return list<Element> those, or the children of the one
     */
    private function items(Reading $reading, array $elements, int $row): array
    {
        [$first, $isAlone] = [$elements[0], !isset($elements[1])];
        $name = $first->children === [] ? null : $first->children[0]->name;
        $mayHaveAnyName = $reading->items === Items::Either && !ColumnKind::of($reading->inner[0]->type)->isNested();
        $isWrapper = $isAlone && $name !== null && !$first->hasText() && ($name === Names::ITEM || $mayHaveAnyName);

        if ($isAlone && $first->isEmpty()) {
            return [];
        }

        if ($reading->items === Items::Repeated || $reading->items === Items::Either && !$isWrapper) {
            return $elements;
        }

        if (
            !$isWrapper
            || $reading->items === Items::Wrapped && $first->attributes() !== []
            || array_filter($first->children, static fn(Element $child): bool => $child->name !== $name) !== []
        ) {
            $this->unlike($reading, $row, 'has more than items of one name');
        }

        return $first->children;
    }

    /**
     * @param array<int, non-empty-list<Element>> $found
     * @param list<int> $rows
     * @param bool $isOwnText whether the elements are structures, whose other fields have been dealt with
     * @return list<mixed>
     */
    private function texts(Reading $reading, array $found, array $rows, bool $isOwnText = false): array
    {
        [$cells, $absent, $emptyTexts] = [[], [], []];

        foreach ($rows as $place => $row) {
            [$element, $text] = [$found[$place][0] ?? null, null];

            if ($element === null) {
                $absent[] = $place;
            } elseif (!$isOwnText && !$reading->isDeclared && $element->tag !== '' && $element->attributes() !== []) {
                $this->unlike($reading, $row, 'has ' . Fault::show($element->attributes()[0]->name));
            } elseif ($element->children !== [] && !$reading->takesMarkup && !$isOwnText) {
                $this->unlike($reading, $row, 'has ' . Fault::show($element->children[0]->name));
            } else {
                try {
                    $text = $element->children !== [] && $reading->takesMarkup
                        ? $element->markup($this->records[$row])
                        : $element->text($this->records[$row]);
                } catch (Malformed $malformed) {
                    $this->faults[$row] ??= $malformed->offset === null ? $malformed->fault : throw $malformed;
                }
            }

            $cells[] = $text ?? '';

            if ($text === '') {
                $emptyTexts[] = $place;
            }
        }

        foreach ($reading->isNullable ? [] : $absent as $place) {
            $this->faults[$rows[$place]] ??= Faults::missing($reading->path);
        }

        [$values, $misfits] = $reading->texts?->read($cells, $absent, $emptyTexts) ?? [[], []];
        ksort($misfits);

        foreach ($misfits as $place => $fault) {
            $this->faults[$rows[$place]] ??= $fault;
        }

        return $values;
    }

    private function unlike(Reading $reading, int $row, string $what): void
    {
        $this->faults[$row] ??= Faults::unlike($reading->path, $what, $reading->isDeclared);
    }
}
