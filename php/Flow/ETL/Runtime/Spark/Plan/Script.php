<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Spark\Plan;

use Closure;
use Flow\ETL\Runtime\Metrics\SourceCounter;
use Flow\ETL\Runtime\Spark\Files\FileRelation;
use Flow\ETL\Runtime\Spark\Files\FileSink;
use Flow\ETL\Runtime\Spark\Sql\Arguments;
use Flow\ETL\Runtime\Spark\Sql\Unsendable;

/**
 * All that one subtree asks of the cluster, as it is being lowered: views, common table expressions, and the
 * statements that run before its rows are asked for.
 *
 * @internal
 */
final class Script
{
    /** Spark analyzes and optimizes a plan by recursion. */
    private const MOST_TABLES = 150;

    public readonly Arguments $arguments;

    /** @var list<FileRelation> */
    public array $files = [];

    /** @var list<Upload> */
    public array $uploads = [];

    /** @var list<array{FileSink|SourceCounter, Statement}> */
    public array $effects = [];

    /** @var list<string> */
    private array $tables = [];

    private int $columns = 0;

    /** @param int $number sets its views apart from the others of the session */
    public function __construct(
        public readonly int $number,
    ) {
        $this->arguments = new Arguments();
    }

    /** No two columns share a name, so a join needs no qualifiers and no alias hides a column. */
    public function column(): string
    {
        return 'x' . ++$this->columns;
    }

    /** @return list<string> */
    public function columns(int $count): array
    {
        return array_map($this->column(...), array_fill(0, max(0, $count), null));
    }

    public function view(): string
    {
        return "v{$this->number}_" . (count($this->files) + count($this->uploads) + 1);
    }

    /**
     * @param list<string> $columns new names for all that it selects
     *
     * @throws Unsendable
     */
    public function table(string $select, array $columns = []): string
    {
        if (count($this->tables) === self::MOST_TABLES) {
            throw new Unsendable('the query would be too deep for Spark');
        }

        $name = 't' . (count($this->tables) + 1);
        $this->tables[] = $name . ($columns === [] ? '' : '(' . implode(', ', $columns) . ')') . " AS ({$select})";

        return $name;
    }

    public function statement(string $select): Statement
    {
        $sql = $this->tables === [] ? $select : 'WITH ' . implode(",\n", $this->tables) . "\n{$select}";
        $markers = [];
        preg_match_all('/:(p\d+)\b/', $sql, $markers);

        return new Statement($sql, array_intersect_key($this->arguments->values(), array_flip($markers[1])));
    }

    /**
     * @param Closure(): Relation $lower
     * @return ?Relation null, with nothing left of the attempt, if it cannot be sent
     */
    public function attempt(Closure $lower): ?Relation
    {
        $before = [$this->files, $this->uploads, $this->effects, $this->tables];

        try {
            return $lower();
        } catch (Unsendable) {
            [$this->files, $this->uploads, $this->effects, $this->tables] = $before;

            return null;
        }
    }
}
