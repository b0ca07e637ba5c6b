#pragma once

#include "hone/formalisms/uppaal/detail/document.h"

namespace hone::detail::uppaal {

/// Parses the text of an .xta file, or that of one element of an XML file.
class TextParser {
 public:
  /// `text` is a `Source` or an `Excerpt`. Names that the text may assign to are added to `written`.
  TextParser(Document& document, const auto& text, Names* written = nullptr)
      : document_(&document), in_(&document.parsers.emplace_back(grammar(), text)), written_(written) {}

  bool at_end() const { return in_->at_end(); }
  void expect_end() const;
  Token name();

  /// Declarations, templates, instantiations and the system line, up to the end.
  void top_level();
  void declaration(std::vector<Declaration>& into);
  std::vector<Declarator> parameters();
  /// With commas between them.
  Phrases expressions();
  std::vector<Binder> binders();
  void synchronisation(Template::Edge& edge);

 private:
  const Syntax* phrase(std::string_view category);
  bool at_declaration() const;
  void refuse_extensions() const;
  const TypeSyntax* type();
  Declarator declarator(const TypeSyntax* type);
  std::vector<Declarator> variables(Declarator first);
  std::vector<Declarator> local_declaration();
  Function function(Declarator result);
  std::vector<Declarator> parameters_in_parentheses();
  Binder binder();

  Statement statement();
  Statement block();
  Statement for_loop();
  Statement loop_body();
  Phrases condition();

  Template process();
  void locations(Template& result);
  void edges(Template& result);
  void labels(Template::Edge& edge);
  Template instantiation();
  bool goes_on_to_priority(std::uint32_t& level);
  void channel_priorities();
  void update_hook(Phrases& into);
  void system();

  Document* document_;
  Parser* in_;
  Names* written_;
  std::size_t returns_ = 0;
  bool has_breaks_ = false;
  int loops_ = 0;
  int depth_ = 0;
};

}  // namespace hone::detail::uppaal
