<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Records;

use Closure;

/** @internal The records of one piece of a file: the well-formed ones by column, and the others. */
final class Block
{
    /** @var array<int, list<string>> the wanted cells, by position in the header */
    public array $columns;

    /** @var array<int, list<int>> by position, the rows whose cell is empty text rather than missing */
    public array $emptyTexts = [];

    /** @var list<string> each row as it stands in the file */
    public array $texts = [];

    /** @var list<BadRecord> in file order */
    public array $badRecords = [];

    /** @var array<int, int> for a row that was padded, how many cells it had */
    public array $shortRows = [];

    /** @var array<int, int> the file offset of each row that starts a run of adjacent rows */
    private array $runOffsets = [];

    /** @param list<int> $positions */
    public function __construct(array $positions)
    {
        $this->columns = array_fill_keys($positions, []);
    }

    /**
     * @param list<string> $texts
     * @param array<int, list<string>> $columns
     */
    public function addRun(int $offset, array $texts, array $columns): void
    {
        $this->runOffsets[count($this->texts)] = $offset;

        if ($this->texts === []) {
            $this->texts = $texts;
            $this->columns = $columns;

            return;
        }

        array_push($this->texts, ...$texts);

        foreach ($columns as $position => $cells) {
            array_push($this->columns[$position], ...$cells);
        }
    }

    /** @param list<string> $cells */
    public function addRow(int $offset, string $text, array $cells): void
    {
        $this->runOffsets[count($this->texts)] = $offset;
        $this->texts[] = $text;

        foreach (array_keys($this->columns) as $position) {
            $this->columns[$position][] = $cells[$position] ?? '';
        }
    }

    /** @return list<int> where each row starts in the file */
    public function offsets(): array
    {
        $offsets = [];
        $next = 0;

        foreach ($this->texts as $row => $text) {
            $offset = $this->runOffsets[$row] ?? $next;
            $offsets[] = $offset;
            $next = $offset + strlen($text);
        }

        return $offsets;
    }

    /**
     * @param Closure(int): int $lineAt asked in ascending order, and only after a gap
     * @return array<int, int> the line of each row and each bad record, by its offset
     */
    public function lines(Closure $lineAt): array
    {
        $texts = array_combine($this->offsets(), $this->texts);

        foreach ($this->badRecords as $bad) {
            $texts[$bad->offset] = '';
        }

        ksort($texts);
        [$lines, $line, $next] = [[], 0, -1];

        foreach ($texts as $offset => $text) {
            $lines[$offset] = $offset === $next ? $line : $lineAt($offset);
            $line =
                $lines[$offset] + \substr_count($text, "\n") + \substr_count($text, "\r")
                - \substr_count($text, "\r\n");
            $next = $offset + \strlen($text);
        }

        return $lines;
    }
}
