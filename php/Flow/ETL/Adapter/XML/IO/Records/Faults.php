<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\XML\IO\Records;

use Flow\ETL\IO\Table\Fault;

/** @internal The wording of what is wrong with a document, or with one of its rows. */
final class Faults
{
    private const REPAIR = 'Repair the file, or have it exported again.';

    private const SAMPLED =
        'The columns come from the first rows. Declare them with withSchema(), infer them from all rows with '
            . 'inferSchema(infer_schema()->everyRow()->everySource()), '
            . Fault::SET_ASIDE;

    private const DECLARED = 'Declare another type in withSchema(), ' . Fault::SET_ASIDE;

    public static function cutOff(?string $open): Fault
    {
        return new Fault(
            $open === null
                ? 'the file ends inside a tag or a comment'
                : 'the file ends inside the element ' . Fault::show($open),
            'It has been cut off. Fetch or export it again.',
        );
    }

    public static function noElement(): Fault
    {
        return new Fault('the file has no element', 'It may have been cut off. Fetch or export it again.');
    }

    public static function malformed(string $text): Fault
    {
        return new Fault(
            Fault::show($text) . ' is no well-formed tag',
            'A "<" in a text must be written "&lt;", and attributes need quotes. ' . self::REPAIR,
        );
    }

    public static function mismatch(string $closed, ?string $open): Fault
    {
        return new Fault(
            Fault::show("</{$closed}>")
                . ($open === null ? ' closes nothing' : ' stands where ' . Fault::show($open) . ' is still open'),
            self::REPAIR,
        );
    }

    public static function outsideRoot(string $text): Fault
    {
        return new Fault(
            Fault::show(ltrim($text)) . ' stands outside the root element',
            'An XML document has one root, and only comments around it. Check that the file is XML, and one document.',
        );
    }

    public static function tooDeep(int $limit): Fault
    {
        return new Fault(
            "elements are nested more than {$limit} deep",
            'Check that they are closed where they should be.',
        );
    }

    public static function tooLong(): Fault
    {
        return new Fault(
            "a row, a text or a comment is longer than 64 MiB, or than PHP's memory_limit has room for",
            "Name the element that repeats, as in from_xml(\$path, 'catalog/product'), or raise memory_limit.",
        );
    }

    public static function tooWide(int $limit): Fault
    {
        return new Fault(
            "the rows have more than {$limit} different elements and attributes",
            'Declare those that you need with withSchema(), or read the rows without asColumns().',
        );
    }

    public static function wrongPath(string $path, string $found): Fault
    {
        return new Fault(
            "no element has the path \"{$path}\"",
            'Did you mean ' . Fault::show($found) . '? A path is the names from the root down, as they are written.',
        );
    }

    public static function notUtf8(): Fault
    {
        return new Fault(
            'the row is not valid UTF-8',
            "Name the file's encoding, as in withEncoding('Windows-1252'), " . Fault::SET_ASIDE,
        );
    }

    public static function reference(string $text): Fault
    {
        return new Fault(
            Fault::show($text) . ' is no character, and no entity that the file itself declares',
            'A "&" in a text must be written "&amp;", and no external DTD is loaded. Repair the file, '
            . Fault::SET_ASIDE,
        );
    }

    public static function entity(string $name, string $kind): Fault
    {
        return new Fault(
            'the entity ' . Fault::show($name) . " {$kind}",
            'Only entities of plain text that the file itself declares are expanded. Write its content in its place, '
            . Fault::SET_ASIDE,
        );
    }

    public static function expansion(): Fault
    {
        return new Fault(
            'entities expand to many times the size of the file, or nest more than 16 deep',
            'Write their content in their place.',
        );
    }

    public static function invalid(string $reason): Fault
    {
        return new Fault("the row is not well-formed: {$reason}", 'Repair the file, ' . Fault::SET_ASIDE);
    }

    /** @param string $what goes on from the name of the element */
    public static function unlike(string $path, string $what, bool $isDeclared): Fault
    {
        return new Fault(
            ($path === '' ? 'the row' : 'column ' . Fault::show($path))
            . " {$what}, which its "
            . ($isDeclared ? 'declared' : 'inferred')
            . ' type has no place for',
            $isDeclared ? self::DECLARED : self::SAMPLED,
        );
    }

    public static function missing(string $path): Fault
    {
        return new Fault(
            'column ' . Fault::show($path) . ' is missing, but the schema does not allow null there',
            'Make the column nullable, ' . Fault::SET_ASIDE,
        );
    }

    public static function repeatedKey(string $path, string $key): Fault
    {
        return new Fault(
            'the map ' . Fault::show($path) . ' has the key ' . Fault::show($key) . ' twice',
            'Declare it as a list of structures with withTypes(), ' . Fault::SET_ASIDE,
        );
    }
}
