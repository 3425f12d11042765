<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Table;

use Flow\ETL\Foundation\Exception\InferredSchemaException;
use Flow\ETL\Foundation\Exception\SchemaMismatchException;

/** @internal Decides which files may add their columns to an inferred schema. */
final readonly class ColumnUnion
{
    private const SHOWN_NAMES = 20;

    /** @param bool $takesAnyFile whether the user asked for the union */
    public function __construct(
        private bool $hasHeader,
        private bool $allowsShortRows,
        private bool $takesAnyFile,
    ) {}

    /**
     * Why matching by name would more likely scatter one column's values than unite two tables.
     *
     * @param list<string> $known the columns of the other files
     */
    public function obstacle(TableFile $file, array $known): ?string
    {
        $missing = array_diff($known, $file->header);
        $added = array_diff($file->header, $known);

        if ($this->takesAnyFile || $known === [] || $missing === [] && $added === []) {
            return null;
        }

        if (!$this->hasHeader) {
            return $added === [] && $this->allowsShortRows
                ? null
                : sprintf('has %d columns where the first files have %d', count($file->header), count($known));
        }

        $byLowerCase = array_combine(array_map(mb_strtolower(...), $missing), $missing);

        foreach ($added as $name) {
            $usual = $byLowerCase[mb_strtolower($name)] ?? null;

            if ($usual !== null) {
                return "has \"{$name}\" where the first files have \"{$usual}\"";
            }
        }

        return count($missing) === count($known)
            ? "lacks \"{$known[0]}\" and every other column of the first files"
            : null;
    }

    /**
     * @param list<string> $known the columns that were inferred
     * @param list<string> $constants those that the path gives, which a file may repeat
     */
    public function check(TableFile $file, array $known, array $constants): void
    {
        $obstacle = $this->obstacle($file, $known);

        if ($obstacle !== null) {
            throw new SchemaMismatchException(sprintf(
                'Cannot read "%s": it %s. Its columns are: %s%s. If the file belongs with the others, '
                . 'say so with inferSchema(infer_schema()->unionByName()), or choose columns with withSchema().',
                $file->path,
                $obstacle,
                implode(', ', array_slice($file->header, 0, self::SHOWN_NAMES)),
                count($file->header) > self::SHOWN_NAMES ? ' and more' : '',
            ));
        }

        $added = current(array_diff($file->header, $known, $constants));

        if ($added !== false) {
            throw new InferredSchemaException(
                "Cannot read \"{$file->path}\": its header has a column \"{$added}\" that the first files lack. "
                . 'Read the columns of all files with inferSchema(infer_schema()->unionByName()->everySource()), '
                . 'or choose columns with withSchema().',
            );
        }
    }
}
