<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Loader;

use Flow\ETL\Values\Column\ColumnKind;
use Flow\ETL\Values\Column\NativeType;
use Flow\ETL\Values\Schema;

/** @internal The writer's settings for the native engine. */
final class NativeFormat
{
    /** Fixed-width fields, escaped bytes and punctuation. */
    private const NATIVE_DATE_FORMAT = '/^(?:[YmdHisvuPO]|\\\\.|[^a-zA-Z\\\\])*+$/Ds';

    /** @return array<string, mixed>|string the format, or why PHP has to write */
    public static function of(Schema $body, WriteOptions $options): array|string
    {
        $dialect = $options->dialect();

        if ($dialect->escape !== null || $body->count() === 0) {
            return $dialect->escape === null ? 'there are no columns' : 'an escape character needs the PHP writer';
        }

        $columns = [];

        foreach ($body->all() as $column) {
            [$type, $kind] = [$column->type(), ColumnKind::of($column->type())];
            $offset = NativeType::fixedOffset($type);
            $format = match ($kind) {
                ColumnKind::Date => $options->dateFormat,
                ColumnKind::DateTime => $options->dateTimeFormat,
                default => '',
            };

            if ($kind->isNested() || $offset === null) {
                return "values of type {$type->toString()} have no native formatter";
            }

            if (preg_match(self::NATIVE_DATE_FORMAT, $format) !== 1) {
                return "the date format \"{$format}\" has no native formatter";
            }

            $columns[] = ['type' => NativeType::describe($type), 'format' => [base64_encode($format), $offset]];
        }

        return [
            'csv' => [
                'dialect' => ['separator' => ord($dialect->separator), 'enclosure' => ord($dialect->enclosure)],
                'line_ending' => base64_encode($options->newLine),
                'header' => base64_encode((new CSVEncoder($body, $options))->header()),
                'columns' => $columns,
            ],
        ];
    }
}
