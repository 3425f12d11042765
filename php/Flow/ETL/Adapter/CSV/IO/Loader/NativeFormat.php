<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Loader;

use Flow\ETL\IO\Format\CellFormat;
use Flow\ETL\IO\Native\Description\NoKernel;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\Native\Shape;

/** @internal The writer's settings for the native engine. */
final class NativeFormat
{
    /** @return array{csv: !Shape::CsvWriteOptions}|string the format, or why PHP has to write */
    public static function of(Schema $body, WriteOptions $options): array|string
    {
        $dialect = $options->dialect();

        if ($dialect->escape !== null || $body->count() === 0) {
            return $dialect->escape === null ? 'there are no columns' : 'an escape character needs the PHP writer';
        }

        $columns = [];

        foreach ($body->all() as $column) {
            $type = $column->type();

            if (ColumnKind::of($type)->isNested()) {
                return "values of type {$type->toString()} have no native formatter";
            }

            try {
                $columns[] = CellFormat::of($type, $options->dateFormat, $options->dateTimeFormat);
            } catch (NoKernel $missing) {
                return $missing->getMessage();
            }
        }

        $quoting = new Quoting($body, $options);
        $transcoder = $options->encoding === null ? null : new Transcoder($body, $options);
        $charset = $transcoder?->charset();

        if ($transcoder !== null && $charset === null) {
            return "{$options->encoding} needs the PHP writer";
        }

        return [
            'csv' => [
                'dialect' => ['separator' => ord($dialect->separator), 'enclosure' => ord($dialect->enclosure)],
                'line_ending' => base64_encode($options->newLine),
                'header' => base64_encode(($transcoder ?? $quoting)->header()),
                'names' => base64_encode($quoting->names === null ? '' : $quoting->names . $dialect->separator),
                'quotes_any_separator' => $options->quotesAnySeparator($body->count()),
                'verbatim' => $options->verbatim,
                'decimal_comma' => $options->decimalComma,
                'charset' => $charset,
                'columns' => $columns,
            ],
        ];
    }
}
