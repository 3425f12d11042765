<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\JSON\IO\Loader;

use Flow\ETL\Adapter\JSON\IO\Records\JsonText;
use Flow\ETL\Foundation\Exception\RuntimeException;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use JsonException;

/** @internal Rows as JSON objects. */
final readonly class RecordEncoder
{
    private ValueWriter $values;

    public function __construct(
        private WriteOptions $options,
    ) {
        $this->values = new ValueWriter($options);
    }

    /**
     * @return list<string>
     * @throws JsonException
     */
    public function records(Rows $rows): array
    {
        $members = [];

        foreach ($rows->schema()->all() as $index => $column) {
            $members[$column->name()] = $this->values->column($column->type(), $rows->columnAt($index)->physicals());
        }

        $records = $this->values->objects($members, $rows->count());

        return $this->options->has(JSON_PRETTY_PRINT) ? array_map(JsonText::indented(...), $records) : $records;
    }

    /**
     * The error for the first value that cannot be written.
     *
     * @param Schema $body the columns that go into the file
     * @param int $firstRow the position of these rows among all that the loader was given
     */
    public function refusal(Rows $rows, Schema $body, int $firstRow, string $uri): ?RuntimeException
    {
        $columns = array_map(static fn(string $name) => $rows->columnAt($rows->schema()->indexOf(
            $name,
        )), $body->names());

        for ($row = 0; $row < $rows->count(); $row++) {
            foreach ($body->all() as $index => $column) {
                try {
                    $this->values->name($column->name());
                    $this->values->column($column->type(), [$columns[$index]->at($row)]);
                } catch (JsonException $cause) {
                    return new RuntimeException(
                        sprintf(
                            'Cannot write column "%s", row %d, to "%s": %s',
                            mb_scrub($column->name(), 'UTF-8'),
                            $firstRow + $row,
                            $uri,
                            $cause->getCode() === JSON_ERROR_INF_OR_NAN
                                ? 'JSON has no NaN or infinity. Replace such values with null, or cast the column to string.'
                                : 'its text is not valid UTF-8. Read the source with withEncoding(), or declare the column as binary.',
                        ),
                        0,
                        $cause,
                    );
                }
            }
        }

        return null;
    }
}
