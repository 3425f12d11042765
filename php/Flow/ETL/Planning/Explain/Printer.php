<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Explain;

use Flow\ETL\Planning\Logical\Format;

/** @internal */
final class Printer
{
    /** @var array<int, Item> the items printed so far, by object id */
    private array $seen = [];

    public static function print(Item $root, Format $format): string
    {
        $printer = new self();
        $lines = match ($format) {
            Format::tree => $printer->tree($root),
            Format::flow => $printer->flow($root),
            Format::boxes => $printer->boxes($root),
            Format::declarations => array_map(self::declaration(...), $printer->sourcesFirst($root)),
        };

        return implode("\n", $lines) . "\n";
    }

    /** @return list<string> */
    private function tree(Item $item): array
    {
        if (!$this->visit($item)) {
            return ["{$item->title} (shared)"];
        }

        $lines = [$item->title, ...self::prefixed($item->lines, $item->inputs === [] ? '   ' : '│  ')];

        foreach ($item->inputs as $index => $input) {
            $branch = $this->tree($input);
            [$first, $rest] = $index === (count($item->inputs) - 1) ? ['└─ ', '   '] : ['├─ ', '│  '];
            array_push($lines, $first . $branch[0], ...self::prefixed(array_slice($branch, 1), $rest));
        }

        return $lines;
    }

    /**
     * The tree turned over: each item stands above those that read it.
     *
     * @return list<string>
     */
    private function flow(Item $root): array
    {
        $readers = [];
        $sources = [];

        foreach (array_reverse((new self())->sourcesFirst($root)) as $item) {
            // A root that only gathers several consumers has nothing to say at the end of each.
            if ($item->title === LogicalOutline::OUTPUTS) {
                continue;
            }

            $turned = new Item($item->title, $item->lines, array_reverse($readers[spl_object_id($item)] ?? []));

            foreach ($item->inputs as $input) {
                $readers[spl_object_id($input)][] = $turned;
            }

            if ($item->inputs === []) {
                $sources[] = $turned;
            }
        }

        return array_values(array_merge(...array_map($this->tree(...), array_reverse($sources))));
    }

    /** @return non-empty-list<string> the item's box, with its inputs side by side below it */
    private function boxes(Item $item): array
    {
        $fresh = $this->visit($item);
        $text = $fresh ? [$item->title, ...$item->lines] : ["{$item->title} (shared)"];
        $inputs = $fresh ? array_map($this->boxes(...), $item->inputs) : [];
        $width = max(array_map(mb_strwidth(...), $text)) + 2;
        $lines = [
            '┌' . str_repeat('─', $width) . '┐',
            ...array_map(static fn(string $line): string => '│' . self::pad(" {$line}", $width) . '│', $text),
            $inputs === [] ? '└' . str_repeat('─', $width) . '┘' : '└─┬' . str_repeat('─', $width - 2) . '┘',
        ];

        return $inputs === [] ? $lines : [...$lines, ...self::sideBySide($inputs)];
    }

    /**
     * @param non-empty-list<non-empty-list<string>> $blocks
     * @return list<string>
     */
    private static function sideBySide(array $blocks): array
    {
        $lines = array_fill(0, max(array_map(count(...), $blocks)) + 1, '');
        $left = 0;

        foreach ($blocks as $index => $block) {
            $last = $index === (count($blocks) - 1);
            $lines[0] .= match ($index) {
                0 => $last ? '  │' : '  ├',
                default => str_repeat('─', max(0, $left + 2 - mb_strwidth($lines[0]))) . ($last ? '┐' : '┬'),
            };

            foreach ($block as $row => $line) {
                $lines[$row + 1] =
                    self::pad($lines[$row + 1], $left) . ($row === 0 ? '┌─┴' . mb_substr($line, 3) : $line);
            }

            $left += max(array_map(mb_strwidth(...), $block)) + 1;
        }

        return array_values($lines);
    }

    private static function declaration(Item $item): string
    {
        $inputs = implode(', ', array_map(static fn(Item $input): string => $input->title, $item->inputs));
        $lines = implode('; ', array_map(trim(...), $item->lines));

        return $item->title . ($inputs === '' ? '' : " ← {$inputs}") . ($lines === '' ? '' : " [{$lines}]");
    }

    /** @return list<Item> each item once, after its inputs */
    private function sourcesFirst(Item $item): array
    {
        return (
            $this->visit($item) ? [...array_merge(...array_map($this->sourcesFirst(...), $item->inputs)), $item] : []
        );
    }

    /** Whether this is the first visit. */
    private function visit(Item $item): bool
    {
        $first = !array_key_exists(spl_object_id($item), $this->seen);
        $this->seen[spl_object_id($item)] = $item;

        return $first;
    }

    /**
     * @param list<string> $lines
     * @return list<string>
     */
    private static function prefixed(array $lines, string $prefix): array
    {
        return array_map(static fn(string $line): string => $prefix . $line, $lines);
    }

    private static function pad(string $text, int $width): string
    {
        return $text . str_repeat(' ', max(0, $width - mb_strwidth($text)));
    }
}
