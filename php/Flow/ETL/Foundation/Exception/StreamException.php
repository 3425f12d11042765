<?php

declare(strict_types=1);

namespace Flow\ETL\Foundation\Exception;

use Flow\Filesystem\Path\Address;

/** A stream, an archive or an encoded text cannot be read or written. */
final class StreamException extends RuntimeException
{
    /** @internal */
    public static function alreadyRead(string $uri): self
    {
        $uri = Address::shown($uri);

        return new self(
            "Cannot read \"{$uri}\" again: it is a stream that can be read only once. "
            . 'Do all the work in one run, call cache() on the frame, or copy the stream to a file first.',
        );
    }

    /** @internal */
    public static function changed(string $uri): self
    {
        $uri = Address::shown($uri);

        return new self(
            "Cannot read \"{$uri}\": it was replaced, cut or rewritten while it was being read. "
            . 'Run again once its writer has finished.',
        );
    }

    /** @internal */
    public static function cutOff(string $uri, string $reason): self
    {
        $uri = Address::shown($uri);

        return new self("Cannot read \"{$uri}\": {$reason}. The transfer was cut off; run again.");
    }

    /** @internal */
    public static function damagedArchive(string $uri, string $format, string $reason): InvalidFileFormatException
    {
        $uri = Address::shown($uri);

        return new InvalidFileFormatException(
            "Cannot unpack \"{$uri}\" as {$format}: {$reason}. It is damaged, cut off, or not {$format} at all.",
        );
    }

    /** @internal */
    public static function invalidText(string $uri, string $encoding, int $line, string $bytes): self
    {
        $uri = Address::shown($uri);
        $hex = implode(' ', str_split(strtoupper(bin2hex($bytes)), 2));

        return new self(
            "Line {$line} of \"{$uri}\" is not valid {$encoding}, from the bytes {$hex} on. "
            . 'Give withEncoding() the encoding that the file was saved in.',
        );
    }

    /** @internal */
    public static function needsExtension(string $uri): self
    {
        $uri = Address::shown($uri);

        return new self(
            "\"{$uri}\" needs zstd, which comes with the flow_php extension. Load the extension, or use gzip (.gz).",
        );
    }

    /** @internal */
    public static function needsZlib(string $uri): self
    {
        $uri = Address::shown($uri);

        return new self("\"{$uri}\" needs gzip. Load PHP's zlib extension, or the flow_php extension.");
    }

    /** @internal */
    public static function notAStream(mixed $given): InvalidArgumentException
    {
        return new InvalidArgumentException(
            'Expected a path, a URL or an open stream, but got ' . get_debug_type($given) . '.',
        );
    }

    /** @internal */
    public static function oneFileOnly(string $uri): InvalidArgumentException
    {
        $uri = Address::shown($uri);

        return new InvalidArgumentException(
            "\"{$uri}\" is one stream, but partitionBy() and withMaxRowsPerFile() write several files. "
            . 'Leave them out, or write to a directory.',
        );
    }

    /** @internal */
    public static function unknownByteOrder(string $uri, string $encoding): self
    {
        $uri = Address::shown($uri);

        return new self(
            "\"{$uri}\" has no byte order mark, so {$encoding} could be read in two ways. "
            . "Use withEncoding('{$encoding}LE') or withEncoding('{$encoding}BE').",
        );
    }

    /** @internal */
    public static function unknownEncoding(string $name): InvalidArgumentException
    {
        return new InvalidArgumentException(
            "\"{$name}\" is not a character encoding that mbstring knows. "
            . 'Use a name from mb_list_encodings(), such as Windows-1252. Windows-1250 and its like need iconv.',
        );
    }
}
