<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Loader;

use Flow\ETL\IO\Native\NoKernel;
use Flow\ETL\IO\Native\Zones;
use Flow\ETL\Values\Column\ColumnKind;
use Flow\ETL\Values\Column\NativeType;
use Flow\ETL\Values\Schema;

/** @internal The writer's settings for the native engine. */
final class NativeFormat
{
    /** @return array<string, mixed>|string the format, or why PHP has to write */
    public static function of(Schema $body, WriteOptions $options): array|string
    {
        $dialect = $options->dialect();

        if ($options->forSpreadsheets) {
            return 'forSpreadsheets() needs the PHP writer';
        }

        if ($dialect->escape !== null || $body->count() === 0) {
            return $dialect->escape === null ? 'there are no columns' : 'an escape character needs the PHP writer';
        }

        $columns = [];

        foreach ($body->all() as $column) {
            [$type, $kind] = [$column->type(), ColumnKind::of($column->type())];
            $format = match ($kind) {
                ColumnKind::Date => $options->dateFormat,
                ColumnKind::DateTime => $options->dateTimeFormat,
                default => '',
            };

            if ($kind->isNested()) {
                return "values of type {$type->toString()} have no native formatter";
            }

            try {
                $columns[] = ['type' => NativeType::describe($type), 'format' => Zones::format($format, $type)];
            } catch (NoKernel $missing) {
                return $missing->getMessage();
            }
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
