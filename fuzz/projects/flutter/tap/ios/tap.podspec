Pod::Spec.new do |s|
  s.name = 'tap'
  s.source_files = '*.m'
end
