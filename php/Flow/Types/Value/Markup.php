<?php

declare(strict_types=1);

namespace Flow\Types\Value;

use Dom\Element;
use Dom\HTMLDocument;
use DOMDocument;
use DOMElement;
use Flow\Types\Exception\InvalidArgumentException;
use UnexpectedValueException;

/**
 * Between the text of XML or HTML and PHP's DOM. Nothing that a text refers to is ever loaded.
 *
 * @internal
 */
final class Markup
{
    /** libxml goes on with the name as it is written, and feeds often leave a prefix undeclared. */
    private const UNDECLARED_PREFIX = 201;

    /** Only a warning beside a DTD that was not loaded, but the text would be lost. */
    private const UNDECLARED_ENTITY = 27;

    /** HTML drops these tags unless they stand inside the other. */
    private const PARENTS = [
        'td' => 'tr',
        'th' => 'tr',
        'tr' => 'tbody',
        'tbody' => 'table',
        'thead' => 'table',
        'tfoot' => 'table',
        'caption' => 'table',
        'colgroup' => 'table',
        'col' => 'colgroup',
    ];

    /** @throws UnexpectedValueException */
    public static function xml(string $text): DOMDocument
    {
        if (!extension_loaded('dom')) {
            throw new InvalidArgumentException("XML values need PHP's extension \"dom\". Install it, as php-xml.");
        }

        $document = new DOMDocument();
        [$wasQuiet, $earlier] = [libxml_use_internal_errors(true), count(libxml_get_errors())];
        $isRead = $text !== '' && $document->loadXML($text, LIBXML_NONET);
        $errors = array_slice(libxml_get_errors(), $earlier);

        if ($earlier === 0) {
            libxml_clear_errors();
        }

        libxml_use_internal_errors($wasQuiet);

        foreach ($errors as $error) {
            $isFault = $error->level > LIBXML_ERR_WARNING || $error->code === self::UNDECLARED_ENTITY;

            if ($isFault && $error->code !== self::UNDECLARED_PREFIX) {
                throw new UnexpectedValueException(lcfirst(explode("\n", $error->message)[0]));
            }
        }

        if (!$isRead) {
            throw new UnexpectedValueException('it has no element');
        }

        // The DOCTYPE is not stored, so they would be lost.
        if (($document->doctype->entities->length ?? 0) > 0) {
            throw new UnexpectedValueException('it declares entities, which only from_xml() expands');
        }

        $document->encoding = 'UTF-8';

        return $document;
    }

    /** @throws UnexpectedValueException */
    public static function root(DOMDocument $document): DOMElement
    {
        return $document->documentElement ?? throw new UnexpectedValueException('it has no element');
    }

    /** @throws UnexpectedValueException */
    public static function html(string $text): HTMLDocument
    {
        if (!class_exists(HTMLDocument::class)) {
            throw new UnexpectedValueException('HTML needs PHP 8.4 or later, with the extension "dom"');
        }

        // Text that has been decoded may still name its old encoding in a meta tag.
        $isUtf8 = mb_check_encoding($text, 'UTF-8');
        // @mago-expect analysis:unavailable-method
        $document = HTMLDocument::createFromString($text, LIBXML_NOERROR, $isUtf8 ? 'UTF-8' : null);
        $document->charset = 'UTF-8';

        return $document;
    }

    /** @throws UnexpectedValueException */
    public static function htmlElement(string $text): Element
    {
        $tag = [];
        $name = strtolower(preg_match('/^\s*+<([a-z][^\s\/>]*+)/i', $text, $tag) === 1 ? $tag[1] : '');

        if (in_array($name, ['html', 'head', 'body'], true)) {
            $element = self::html($text)->querySelector($name);
        } else {
            $parent = self::html('')->createElement(self::PARENTS[$name] ?? 'div');
            $parent->innerHTML = $text;
            $isAlone = $parent->childElementCount === 1 && $name !== '' && str_ends_with(rtrim($text), '>');
            $element = $isAlone ? $parent->removeChild($parent->firstElementChild ?? $parent) : null;
        }

        return $element instanceof Element ? $element : throw new UnexpectedValueException('it is not one element');
    }

    /** What is stored of a document or an element. XML has no declaration, and declares the namespaces that it uses. */
    public static function text(object $node): string
    {
        return match (true) {
            $node instanceof DOMDocument => $node->documentElement === null
                ? throw new InvalidArgumentException('An XML document needs an element, but this one is empty.')
                : self::element($node->documentElement),
            $node instanceof DOMElement => self::element($node),
            $node instanceof HTMLDocument => self::saved($node, null),
            $node instanceof Element && $node->ownerDocument instanceof HTMLDocument => self::saved(
                $node->ownerDocument,
                $node,
            ),
            default => throw new InvalidArgumentException('A ' . $node::class . ' is no document or element.'),
        };
    }

    public static function formatted(DOMElement $element, bool $indents, bool $keepsWhiteSpace): string
    {
        $document = self::xml(self::element($element));

        if (!$keepsWhiteSpace) {
            $document->preserveWhiteSpace = false;
            $document->loadXML(self::text($document), LIBXML_NONET | LIBXML_NOERROR | LIBXML_NOWARNING);
            $document->encoding = 'UTF-8';
        }

        $document->formatOutput = $indents;

        return (string) $document->saveXML($document->documentElement);
    }

    private static function saved(HTMLDocument $document, ?Element $element): string
    {
        // @mago-expect analysis:unavailable-method
        return $document->saveHtml($element);
    }

    private static function element(DOMElement $element): string
    {
        $document = $element->ownerDocument;

        if ($document === null) {
            $document = new DOMDocument('1.0', 'UTF-8');
            /** @var DOMElement $copy */
            $copy = $document->importNode($element, true);
            $document->appendChild($copy);

            return (string) $document->C14N();
        }

        // A copy declares the namespaces that the elements above it did.
        $text = (string) $document->saveXML($element->parentNode === $document ? $element : clone $element);

        // Another document may refer to its entities, or escape what is not ASCII.
        return $document->encoding === 'UTF-8' && $document->doctype === null
            ? $text
            : (string) ($again = self::reparsed($text))->saveXML($again->documentElement);
    }

    private static function reparsed(string $text): DOMDocument
    {
        try {
            return self::xml($text);
        } catch (UnexpectedValueException $refusal) {
            throw new InvalidArgumentException("The XML cannot stand without its DOCTYPE: {$refusal->getMessage()}.");
        }
    }
}
