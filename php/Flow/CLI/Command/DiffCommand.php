<?php

declare(strict_types=1);

namespace Flow\CLI\Command;

use Flow\CLI\Console\ExitCode;
use Flow\CLI\Console\Options;
use Flow\CLI\Console\Terminal;
use Flow\CLI\Console\UsageException;
use Flow\CLI\Files\InputFile;
use Flow\CLI\Files\Readers;
use Flow\CLI\Views\RowsView;
use Flow\ETL\API\DataFrame;
use Flow\ETL\Foundation\Exception\RuntimeException;
use Flow\ETL\Planning\Logical\Temporary;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\Filesystem\Path\Address;
use Flow\Types\Value\Preview;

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

        $files = [$this->input($options, 'input-file'), $this->input($options, 'other-file')];
        [$first, $other] = [$this->side($options, $files[0]), $this->side($options, $files[1])];
        self::requireSameColumns($first->schema(), $other->schema());
        $types = self::commonTypes($first->schema(), $other->schema());

        if ($types !== []) {
            [$first, $other] = [$this->side($options, $files[0], $types), $this->side($options, $files[1], $types)];
        }

        $keys = $options->all('on');

        foreach ($keys === [] ? [] : ['input-file' => $first, 'other-file' => $other] as $argument => $frame) {
            self::requireUniqueKeys($frame, $keys, $options->argument($argument));
        }

        $difference = $keys === [] ? self::ofWholeRows($first, $other) : $first->diff($other, $keys);
        $rows = (new RowsView($options, $terminal))->show($difference, RowsView::BATCH_SIZE);

        return $rows === 0 ? ExitCode::Success : ExitCode::Different;
    }

    /** @param array<array-key, 'float'|'string'> $types by column */
    private function side(Options $options, InputFile $file, array $types = []): DataFrame
    {
        $verbatim = array_map(strval(...), array_keys($types, 'string', true));
        $frame = $this->read($options, $file, isReadTwice: true, verbatim: $verbatim);
        [$columns, $schema] = [$options->all('columns'), $frame->schema()];

        foreach ($types as $name => $type) {
            $value = ref((string) $name);
            // A cast would add a time of day, which no file has.
            $isDate = ColumnKind::of($schema->get((string) $name)->type()) === ColumnKind::Date;
            $frame = $frame->withColumn((string) $name, $isDate ? $value->dateFormat('Y-m-d') : $value->cast($type));
        }

        return $columns === [] ? $frame : $frame->select(...array_unique([...$options->all('on'), ...$columns]));
    }

    /** @return array<array-key, 'float'|'string'> for the columns whose types cannot be compared as they are */
    private static function commonTypes(Schema $first, Schema $other): array
    {
        $types = [];

        foreach ($first->all() as $column) {
            $kinds = [ColumnKind::of($column->type()), ColumnKind::of($other->get($column->name())->type())];
            $are = static fn(ColumnKind $one, ColumnKind $two): bool => (
                $kinds === [$one, $two]
                || $kinds === [$two, $one]
            );
            $types += match (true) {
                $kinds[0] === $kinds[1],
                in_array(ColumnKind::Null, $kinds, true),
                $are(ColumnKind::Integer, ColumnKind::Float),
                $are(ColumnKind::Integer, ColumnKind::Decimal),
                $are(ColumnKind::String, ColumnKind::Binary),
                $are(ColumnKind::Date, ColumnKind::DateTime),
                    => [],
                $are(ColumnKind::Decimal, ColumnKind::Float) => [$column->name() => 'float'],
                default => [$column->name() => 'string'],
            };
        }

        return $types;
    }

    /**
     * Rows that share a key would be compared in every pairing, so that a file differs from itself.
     *
     * @param list<string> $keys
     */
    private static function requireUniqueKeys(DataFrame $frame, array $keys, string $file): void
    {
        $times = Temporary::name('times', $frame->schema()->names());
        $counted = $frame
            ->withColumn($times, 1)
            ->groupBy($keys)
            ->aggregate([sum(ref($times))->as($times)]);

        foreach ($counted->filter(ref($times)->greaterThan(1))->drop($times)->limit(1)->toArray() as $key) {
            throw new RuntimeException(sprintf(
                'Several rows of "%s" have the key %s. Add a column to --on, or leave it out to compare whole rows.',
                Address::shown($file),
                implode(', ', array_map(Preview::of(...), $key)),
            ));
        }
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
