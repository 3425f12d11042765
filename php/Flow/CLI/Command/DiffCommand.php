<?php

declare(strict_types=1);

namespace Flow\CLI\Command;

use Flow\CLI\Console\ExitCode;
use Flow\CLI\Console\Options;
use Flow\CLI\Console\Terminal;
use Flow\CLI\Console\UsageException;
use Flow\CLI\Files\Readers;
use Flow\CLI\Views\RowsView;
use Flow\ETL\API\DataFrame;
use Flow\ETL\Foundation\Exception\RuntimeException;
use Flow\ETL\Planning\Logical\Temporary;
use Flow\ETL\Values\Schema;

use function Flow\ETL\DSL\lit;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\sum;
use function Flow\ETL\DSL\when;

/** @internal */
final class DiffCommand extends Command
{
    public function __construct()
    {
        parent::__construct(
            ['file:diff', 'diff'],
            'Prints the rows in which two files differ, and exits with 3 if there are any',
            ['input-file' => self::INPUT, 'other-file' => 'The newer one, in any format'],
            [
                Options::repeated('on', 'A column of the key that matches rows; without any, whole rows are compared'),
                Options::repeated('columns', 'Compares only this column, and those of the key'),
                ...RowsView::options(),
                ...Readers::options(),
            ],
        );
    }

    protected function perform(Options $options, Terminal $terminal): ExitCode
    {
        if ($options->argument('input-file') === '-' && $options->argument('other-file') === '-') {
            throw new UsageException('Only one of the two files can be standard input.');
        }

        $first = $this->read($options, $this->input($options, 'input-file'), isReadTwice: true);
        $other = $this->read($options, $this->input($options, 'other-file'), isReadTwice: true);
        [$keys, $columns] = [$options->all('on'), $options->all('columns')];

        if ($columns !== []) {
            $columns = array_unique([...$keys, ...$columns]);
            [$first, $other] = [$first->select(...$columns), $other->select(...$columns)];
        }

        self::requireSameColumns($first->schema(), $other->schema());
        $difference = $keys === [] ? self::ofWholeRows($first, $other) : $first->diff($other, $keys);
        $rows = (new RowsView($options, $terminal))->show($difference, RowsView::BATCH_SIZE);

        return $rows === 0 ? ExitCode::Success : ExitCode::Different;
    }

    /** Each row that one file has more often than the other, and by how many. */
    private static function ofWholeRows(DataFrame $first, DataFrame $other): DataFrame
    {
        $columns = $first->schema()->names();
        [$change, $times, $surplus] = array_map(static fn(string $name): string => Temporary::name(
            $name,
            $columns,
        ), ['change', 'times', 'surplus']);

        return $first
            ->withColumn($times, -1)
            ->unionByName($other->withColumn($times, 1))
            ->groupBy($columns)
            ->aggregate([sum(ref($times))->as($surplus)])
            ->filter(ref($surplus)->notEquals(0))
            ->withColumn($change, when(ref($surplus)->greaterThan(0), lit('added'), lit('removed')))
            ->withColumn($times, ref($surplus)->abs())
            ->select([$change, $times, ...$columns]);
    }

    private static function requireSameColumns(Schema $first, Schema $other): void
    {
        $lone = [...array_diff($first->names(), $other->names()), ...array_diff($other->names(), $first->names())];

        if ($lone !== []) {
            throw new RuntimeException(
                'Cannot compare the files, as only one of them has "'
                . implode('", "', $lone)
                . '". '
                . 'To compare some columns only, name them with --columns.',
            );
        }
    }
}
