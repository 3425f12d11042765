<?php

declare(strict_types=1);

namespace Flow\CLI\Console;

use Symfony\Component\Console\Exception\ExceptionInterface as ConsoleException;
use Throwable;

/** @internal Turns whatever ended a command into one line and an exit code. */
final class Failure
{
    /** The library's messages name its methods. */
    private const OPTIONS = [
        'saveMode()' => '--output-overwrite',
        'withEncoding(' => '--input-encoding',
        'withSeparator(' => '--input-csv-separator',
        'withEnclosure(' => '--input-csv-enclosure',
        'withEscape(' => '--input-csv-escape',
        'withHeader(' => '--input-csv-header or --input-excel-header',
        'withSkipRows(' => '--input-skip-rows',
        'withSkipFooter(' => '--input-skip-footer',
        'withSheetName(' => '--input-excel-sheet-name',
        'withPointer(' => '--input-json-pointer',
        'withSchema(' => '--input-schema',
        'asColumns(' => '--input-xml-columns',
        'unionByName(' => '--schema-union-by-name',
        'allStrings(' => '--schema-all-strings',
        'everyRow(' => '--schema-sample-size=-1',
    ];

    public static function exitCode(Throwable $failure): ExitCode
    {
        return match (true) {
            $failure instanceof UsageException, $failure instanceof ConsoleException => ExitCode::Usage,
            preg_match('~(?:php://|/dev/)stdout\b.*Broken pipe~', $failure->getMessage()) === 1 => ExitCode::ClosedPipe,
            default => ExitCode::Failure,
        };
    }

    public static function message(Throwable $failure): string
    {
        $message = $failure->getMessage();

        return Visible::line(match (true) {
            $failure instanceof ConsoleException => trim((string) preg_replace('/\s*\n\s*/', ' ', $message)),
            str_starts_with($failure::class, 'Flow\\') => $message,
            default => sprintf('%s: %s (%s:%d)', $failure::class, $message, $failure->getFile(), $failure->getLine()),
        });
    }

    /** @return string a sentence to follow the message, with the options that stand for its methods; or nothing */
    public static function hint(string $message): string
    {
        $options = array_filter(
            self::OPTIONS,
            static fn(string $method): bool => str_contains($message, $method),
            ARRAY_FILTER_USE_KEY,
        );

        return $options === [] ? '' : ' On the command line: ' . implode(', ', $options) . '.';
    }
}
